"""A LlamaIndex transformation: whole documents in, and nodes that stand alone out."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from hansieve.config.loader import DEFAULT_PRESET
from hansieve.errors import requiring
from hansieve.integrations.chunks import metadata_of, passages_of
from hansieve.resolver import resolver_for
from hansieve.rewriting import DEFAULT_CONFIDENCE

with requiring("llama-index"):
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.schema import BaseNode, MetadataMode, TransformComponent
    from pydantic import SerializeAsAny


class StandaloneChunks(TransformComponent):
    """`splitter` cuts the original text, and each node then gets the names that it takes from the rest."""

    # An ingestion pipeline's cache is keyed by these fields, so each must serialise in full.
    splitter: SerializeAsAny[NodeParser]
    config: str | Path = DEFAULT_PRESET
    min_confidence: float = DEFAULT_CONFIDENCE

    @classmethod
    def class_name(cls) -> str:
        return "HansieveStandaloneChunks"

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        chunks = [self.splitter([document], **kwargs) for document in nodes]
        texts, *pieces = ([each.get_content(MetadataMode.NONE) for each in some] for some in (nodes, *chunks))
        passages = passages_of(texts, pieces, resolver_for(self.config), self.min_confidence)
        for chunk, passage in zip(chain(*chunks), passages, strict=True):
            added = metadata_of(passage)
            chunk.set_content(passage.text)
            chunk.metadata = chunk.metadata | added
            # Metadata is otherwise written into what is embedded, and into prompts.
            chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *added]
            chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *added]
        return list(chain(*chunks))
