"""Holds the public API to its record, with swift-api-digester. It needs a debug build.

With --record, an API that breaks nothing becomes the new record.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
RECORD = Path(__file__).with_name("record.json")


def modules():
    """The two products, and the modules whose types they bring with them."""
    lines = (PROJECT / "Sources/Engine/Exports.swift").read_text().splitlines()
    exported = [line.split()[-1] for line in lines if line.startswith("@_exported")]
    return ["Halation", "HalationProjects", *exported]


def public(nodes):
    """Leaves out imports, what is only `package`, and what each compiler derives its own way."""
    for node in nodes:
        is_derived = node.get("implicit") and node["kind"] != "Accessor"
        if is_derived or node.get("isInternal") or node["kind"] == "Import":
            continue
        for key in {"children", "accessors"} & set(node):
            node[key] = list(public(node[key]))
        node.pop("mangledName", None)
        if node.get("children") or not node.get("isExternal"):
            yield node


def digest(folder):
    command = ["swift-api-digester", "-dump-sdk", "-abort-on-module-fail", "-avoid-location"]
    for module in modules():
        command += ["-module", module]
    built = [PROJECT / ".build/debug" / name for name in ["Modules", "HalationKernels.build"]]
    for path in [*built, *(PROJECT / "Sources/System").iterdir()]:
        command += ["-I", path]
    # The headers of FreeType and HarfBuzz lie in folders of their own.
    flags = subprocess.check_output(["pkg-config", "--cflags-only-I", "harfbuzz"], text=True)
    command += [word for flag in flags.split() for word in ("-Xcc", flag)]
    subprocess.run([*command, "-o", folder / "all.json"], check=True)
    return list(public(json.loads((folder / "all.json").read_text())["ABIRoot"]["children"]))


def write(declarations, path):
    """Writes a declaration to a line, so that a change shows in a diff."""
    lines = ",\n".join(json.dumps(node, separators=(",", ":")) for node in declarations)
    root = '"kind":"Root","name":"Halation","printedName":"Halation","json_format_version":8'
    path.write_text(f'{{"ABIRoot":{{{root},"children":[\n{lines}\n]}}}}\n')
    return path


def breaks(old, new):
    command = ["swift-api-digester", "-diagnose-sdk", "-input-paths", old, "-input-paths", new]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return [line for line in result.stderr.splitlines() if line and not line.startswith("/*")]


def prove_it_can_fail(declarations, folder):
    """Takes a property from a type of each module, and expects to hear of every one."""
    damaged, lost = json.loads(json.dumps(declarations)), {}
    for node in damaged:
        members = [child for child in node.get("children", []) if child["kind"] == "Var"]
        if members and node.get("moduleName") in set(modules()) - set(lost):
            node["children"].remove(members[0])
            lost[node["moduleName"]] = f"{node['name']}.{members[0]['name']} has been removed"
    found = "\n".join(breaks(folder / "now.json", write(damaged, folder / "damaged.json")))
    missed = [module for module in modules() if module not in lost or lost[module] not in found]
    if missed:
        sys.exit(f"error: the check does not see a break in {', '.join(missed)}")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        declarations = digest(folder)
        found = breaks(RECORD, write(declarations, folder / "now.json"))
        if found:
            sys.exit("\n".join(["error: programs that use the library would break:", *found]))
        prove_it_can_fail(declarations, folder)
    if sys.argv[1:] == ["--record"]:
        write(declarations, RECORD)
    print("The public API keeps all that its record has.")


main()
