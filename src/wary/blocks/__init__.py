"""The block world of MM-IGLU (Hromei et al., LREC-COLING 2024), in which asking is measured."""

from wary.blocks._clarifier import Asked, BlocksClarifier
from wary.blocks._world import Block, BlockWorld

__all__ = ["Asked", "Block", "BlockWorld", "BlocksClarifier"]
