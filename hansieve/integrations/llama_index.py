"""A LlamaIndex transformation: whole documents in, and nodes that stand alone out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hansieve.config.loader import DEFAULT_PRESET
from hansieve.errors import requiring
from hansieve.integrations.chunks import metadata_of, passages_of
from hansieve.resolver import Resolver, resolver_for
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
        resolver = resolver_for(self.config)
        return [chunk for document in nodes for chunk in self._chunks(document, resolver, **kwargs)]

    def _chunks(self, document: BaseNode, resolver: Resolver, **kwargs: Any) -> Iterator[BaseNode]:
        chunks = self.splitter([document], **kwargs)
        text, *texts = (node.get_content(MetadataMode.NONE) for node in (document, *chunks))
        for chunk, passage in zip(
            chunks, passages_of(text, texts, resolver, self.min_confidence), strict=True
        ):
            added = metadata_of(passage)
            chunk.set_content(passage.text)
            chunk.metadata = chunk.metadata | added
            # Metadata is otherwise written into what is embedded, and into prompts.
            chunk.excluded_embed_metadata_keys = [*chunk.excluded_embed_metadata_keys, *added]
            chunk.excluded_llm_metadata_keys = [*chunk.excluded_llm_metadata_keys, *added]
            yield chunk
