from typer import echo

from keygist.models.folder import read_manifest
from keygist.models.registry import BUNDLED, DEFAULT, METHODS


def models() -> None:
    """List the bundled models."""
    echo(f"{'name':9}{'size':>7}  {'F1@5':5}  {'R@50':5}  description")
    echo(f"{'default':32}the best bundled model: {DEFAULT}")
    for name, (_, _, description) in METHODS.items():
        manifest = read_manifest(BUNDLED / name)
        megabytes = sum((BUNDLED / name / file).stat().st_size for file in manifest.files) / 1e6
        present, absent = manifest.validation["present_f1@5"], manifest.validation["absent_r@50"]
        echo(f"{name:9}{megabytes:4.0f} MB  {present:.3f}  {absent:.3f}  {description}")
    echo("\nF1@5 is of present phrases and R@50 of absent ones, on each model's validation data.")
