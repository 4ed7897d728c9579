"""An import-linter contract: only its own folder imports a module with a leading underscore."""

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class PrivateModules(Contract):
    def check(self, graph: ImportGraph, verbose: bool, **_: object) -> ContractCheck:
        def folder_of(module: str) -> str:
            return module if graph.find_children(module) else module.rpartition(".")[0]

        breaches = sorted(
            f"{importer} -> {module}"
            for module in graph.modules
            if module.startswith("wary.") and module.rpartition(".")[2].startswith("_")
            for importer in graph.find_modules_that_directly_import(module)
            if folder_of(importer) != folder_of(module)
        )
        return ContractCheck(kept=not breaches, metadata={"breaches": breaches})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for breach in check.metadata["breaches"]:
            output.print_error(breach)
