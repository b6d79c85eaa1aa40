"""A LangChain document transformer: whole documents in, and chunks that stand alone out."""

from collections.abc import Iterator, Sequence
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
        return [chunk for document in documents for chunk in self._chunks(document, **kwargs)]

    def _chunks(self, document: Document, **kwargs: Any) -> Iterator[Document]:
        chunks = self._splitter.transform_documents([document], **kwargs)
        texts = [chunk.page_content for chunk in chunks]
        passages = passages_of(document.page_content, texts, self._resolver, self._min_confidence)
        for chunk, passage in zip(chunks, passages, strict=True):
            yield Document(passage.text, id=chunk.id, metadata=chunk.metadata | metadata_of(passage))
