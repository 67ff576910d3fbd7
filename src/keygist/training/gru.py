"""A bidirectional GRU over padded batches, with a hand-written backward pass for the CPU.

PyTorch has no fused GRU there: it records a dozen operations a time step and accumulates the
weights' gradient at each. Here both directions share a step, and that gradient is one product.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def run_bigru(gru: nn.GRU, inputs: Tensor, mask: Tensor) -> Tensor:
    """What a one-layer, batch-first `gru` gives each sequence alone; undefined where `mask` is off.

    inputs: [batch, time, width]; mask: [batch, time], true for real tokens, which come first.
    """
    if inputs.device.type != "cpu":
        return run_packed(gru, inputs, mask)
    batch, time, _ = inputs.shape
    hidden = gru.hidden_size

    def both(name: str) -> Tensor:
        return torch.stack([getattr(gru, f"{name}_l0"), getattr(gru, f"{name}_l0_reverse")])

    inputs = inputs.transpose(0, 1)
    inputs = torch.stack([inputs, inputs.flip(0)]).flatten(1, 2)  # [2, time * batch, width]
    states: Tensor = _Recurrence.apply(  # type: ignore[no-untyped-call]
        inputs, ~mask.T.flip(0), *map(both, ("weight_ih", "bias_ih", "weight_hh", "bias_hh"))
    )
    forward, backward = states.view(2, time, batch, hidden).unbind()
    return torch.cat([forward.transpose(0, 1), backward.flip(0).transpose(0, 1)], dim=-1)


def run_packed(gru: nn.GRU, inputs: Tensor, mask: Tensor) -> Tensor:
    """The same through PyTorch's own kernel, which is the fast one on a GPU."""
    packed = pack_padded_sequence(inputs, mask.sum(1).cpu(), batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(gru(packed)[0], batch_first=True, total_length=inputs.shape[1])[0]


class _Recurrence(torch.autograd.Function):
    """Gates are in PyTorch's order: reset, update, new. Tensors are [2, time, batch, ...]."""

    @staticmethod
    def forward(
        ctx: Any,
        inputs: Tensor,
        reversed_padding: Tensor,
        input_weight: Tensor,
        input_bias: Tensor,
        state_weight: Tensor,
        state_bias: Tensor,
    ) -> Tensor:
        time, batch = reversed_padding.shape
        hidden = state_weight.shape[2]
        gates = torch.baddbmm(input_bias[:, None], inputs, input_weight.mT).view(2, time, batch, -1)
        # The reverse direction meets the padding first: a shut update gate keeps its state at 0.
        gates[1, :, :, hidden : 2 * hidden][reversed_padding] = torch.inf
        states = gates.new_empty(2, time + 1, batch, hidden)
        states[:, 0] = 0
        recurrent = gates.new_empty(2, time, batch, hidden)  # the state's share of the new gate
        weight, bias = state_weight.mT.contiguous(), state_bias[:, None]
        for step in range(time):
            state, gate = states[:, step], gates[:, step]
            from_state = torch.baddbmm(bias, state, weight)
            gate[..., : 2 * hidden].add_(from_state[..., : 2 * hidden]).sigmoid_()
            reset, update, new = gate.chunk(3, dim=-1)
            recurrent[:, step] = from_state[..., 2 * hidden :]
            # tanh(x) = 2 sigmoid(2x) - 1, which is quicker on a strided tensor
            new.addcmul_(reset, recurrent[:, step]).mul_(2).sigmoid_().mul_(2).sub_(1)
            torch.lerp(new, state, update, out=states[:, step + 1])
        ctx.save_for_backward(inputs, input_weight, state_weight, gates, recurrent, states)
        return states[:, 1:]

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor | None, ...]:
        inputs, input_weight, state_weight, gates, recurrent, states = ctx.saved_tensors
        hidden = state_weight.shape[2]
        sigmoid_backward = torch.ops.aten.sigmoid_backward.grad_input
        tanh_backward = torch.ops.aten.tanh_backward.grad_input
        d_gates = torch.empty_like(gates)
        d_news = torch.empty_like(recurrent)
        d_state = torch.zeros_like(states[:, 0])
        for step in reversed(range(gates.shape[1])):
            reset, update, new = gates[:, step].chunk(3, dim=-1)
            d_reset, d_update, d_recurrent = d_gates[:, step].chunk(3, dim=-1)
            d_state += d_states[:, step]
            d_kept = d_state * update
            d_new = tanh_backward(d_state - d_kept, new, grad_input=d_news[:, step])
            sigmoid_backward((states[:, step] - new).mul_(d_state), update, grad_input=d_update)
            sigmoid_backward(d_new * recurrent[:, step], reset, grad_input=d_reset)
            torch.mul(d_new, reset, out=d_recurrent)
            d_state = d_kept.baddbmm_(d_gates[:, step], state_weight)
        flat = d_gates.flatten(1, 2)  # [2, time * batch, 3 * hidden]
        d_state_weight = flat.mT @ states[:, :-1].flatten(1, 2)
        d_state_bias = flat.sum(1)
        d_gates[..., 2 * hidden :] = d_news  # the input's share of the new gate is not reset
        return (
            flat @ input_weight,
            None,
            flat.mT @ inputs,
            flat.sum(1),
            d_state_weight,
            d_state_bias,
        )
