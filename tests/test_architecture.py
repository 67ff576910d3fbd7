import ast

from conftest import ROOT

PACKAGE = ROOT / "src" / "keygist"
# Each may import only those before it.
LAYERS = [
    "version",
    "errors",
    "extras",
    "progress",
    "options",
    "documents",
    "text",
    "formats",
    "methods",
    "models",
    "evaluation",
    "training",
    "batch",
    "api",
    "__init__",
    "integrations",
    "server",
    "cli",
    "__main__",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield node.module.split(".")
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_one_way_and_only_training_has_pytorch():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for package, *inside in imports(path):
            assert package != "torch" or layer == "training", path
            assert package != "sklearn" or layer in ("training", "integrations"), path
            if package == "keygist":
                assert LAYERS.index([*inside, "__init__"][0]) <= LAYERS.index(layer), path
