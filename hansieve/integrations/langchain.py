"""A LangChain document transformer: whole documents in, and chunks that stand alone out."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from hansieve.config.loader import DEFAULT_PRESET
from hansieve.errors import requiring
from hansieve.integrations.chunks import metadata_of, passages_of
from hansieve.resolver import Resolver, resolver_for
from hansieve.rewriting import DEFAULT_CONFIDENCE

with requiring("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document


class StandaloneChunks(BaseDocumentTransformer):
    """`splitter` cuts the original text, and each chunk then gets the names that it takes from the rest."""

    def __init__(
        self,
        splitter: BaseDocumentTransformer,
        config: str | Path | Resolver = DEFAULT_PRESET,
        min_confidence: float = DEFAULT_CONFIDENCE,
    ) -> None:
        self._splitter, self._resolver, self._min_confidence = splitter, resolver_for(config), min_confidence

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> list[Document]:
        chunks = [self._splitter.transform_documents([document], **kwargs) for document in documents]
        texts, *pieces = ([each.page_content for each in some] for some in (documents, *chunks))
        passages = passages_of(texts, pieces, self._resolver, self._min_confidence)
        return [
            Document(passage.text, id=chunk.id, metadata=chunk.metadata | metadata_of(passage))
            for chunk, passage in zip(chain(*chunks), passages, strict=True)
        ]
