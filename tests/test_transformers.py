"""The document transformers, inside the real LangChain and LlamaIndex."""

import asyncio
import pickle
import socket

import pytest
from langchain_core.documents import Document as LangChainDocument
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import CharacterTextSplitter, RecursiveCharacterTextSplitter
from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import MarkdownNodeParser, SentenceSplitter, TokenTextSplitter
from llama_index.core.schema import MetadataMode

from hansieve import Resolver
from hansieve.integrations import langchain, llama_index

TEXT = "# 简介\n\n林晓雯是一位校长。\n\n\n\n# 经历\n\n她工作了二十年。她很喜欢学生。\n"
NAMED = "# 经历\n\n林晓雯工作了二十年。她很喜欢学生。"
ADDED = {"hansieve_entities": ["林晓雯"], "hansieve_start": 19, "hansieve_end": 40}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("the network was used"))


def test_langchain_resolves_each_document_once_and_its_chunks_can_be_stored(monkeypatch):
    resolver, resolved = Resolver(), []
    begin = resolver.begin
    monkeypatch.setattr(resolver, "begin", lambda document: resolved.append(document.text) or begin(document))
    documents = [LangChainDocument(text, metadata={"entities": 1}) for text in (TEXT, "", "她走了。")]
    splitter = RecursiveCharacterTextSplitter(["\n#"], chunk_size=25, chunk_overlap=0)
    transformer = langchain.StandaloneChunks(splitter, resolver)
    chunks = transformer.transform_documents(documents)
    assert resolved == [TEXT, "", "她走了。"]
    assert [chunk.page_content for chunk in chunks] == ["# 简介\n\n林晓雯是一位校长。", NAMED, "她走了。"]
    assert chunks[1].metadata == {"entities": 1, **ADDED}
    assert documents[0] == LangChainDocument(TEXT, metadata={"entities": 1})
    assert asyncio.run(transformer.atransform_documents(documents)) == chunks
    store = InMemoryVectorStore.from_documents(chunks, DeterministicFakeEmbedding(size=8))
    assert store.similarity_search(NAMED, k=1)[0].metadata == chunks[1].metadata


@pytest.mark.parametrize(("size", "overlap"), [(8, 0), (12, 6), (30, 20), (100, 0)])
@pytest.mark.parametrize("kind", [CharacterTextSplitter, RecursiveCharacterTextSplitter])
def test_langchains_offsets_lead_to_what_the_splitter_cut(kind, size, overlap):
    splitter = kind(chunk_size=size, chunk_overlap=overlap)
    chunks = langchain.StandaloneChunks(splitter).transform_documents([LangChainDocument(TEXT)])
    cut = [TEXT[chunk.metadata["hansieve_start"] : chunk.metadata["hansieve_end"]] for chunk in chunks]
    assert [each.split() for each in cut] == [each.split() for each in splitter.split_text(TEXT)]


def test_llama_index_nodes_keep_their_source_and_can_be_indexed():
    document = Document(text=TEXT, metadata={"file": "a.md"})
    transformation = pickle.loads(pickle.dumps(llama_index.StandaloneChunks(splitter=MarkdownNodeParser())))
    first, second = IngestionPipeline(transformations=[transformation]).run(documents=[document])
    assert (second.text, second.metadata) == (NAMED, {"file": "a.md", "header_path": "/", **ADDED})
    assert (second.start_char_idx, second.end_char_idx) == (19, 40)
    assert (second.ref_doc_id, second.prev_node.node_id) == (document.id_, first.id_)
    assert "hansieve" not in second.get_content(MetadataMode.EMBED) + second.get_content(MetadataMode.LLM)
    assert (document.text, document.metadata, document.excluded_llm_metadata_keys) == (
        TEXT,
        {"file": "a.md"},
        [],
    )
    index = VectorStoreIndex.from_documents(
        [document], transformations=[transformation], embed_model=MockEmbedding(embed_dim=4)
    )
    assert NAMED in [found.text for found in index.as_retriever().retrieve("林晓雯")]


@pytest.mark.parametrize("kind", [SentenceSplitter, TokenTextSplitter])
def test_llama_indexs_cache_tells_settings_apart(kind):
    def texts(size, **settings):
        splitter = kind(chunk_size=size, chunk_overlap=0, tokenizer=list)
        pipeline.transformations = [llama_index.StandaloneChunks(splitter=splitter, **settings)]
        return "".join(node.text for node in pipeline.run(documents=[Document(text=TEXT)]))

    pipeline = IngestionPipeline(transformations=[])
    assert texts(100).count("林晓雯") == 1
    assert texts(20).count("林晓雯") > 1
    assert texts(20, min_confidence=1).count("林晓雯") == 1
