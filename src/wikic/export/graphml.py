"""Pages, sources and the links between them as GraphML, for Gephi, yEd, Cytoscape or NetworkX."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wikic.export.contents import Contents
from wikic.export.documents import printable

_NODE_KEYS = ("label", "kind", "type", "summary", "tags", "confidence", "updated", "url")


def _describe(element: Element, **values: str) -> None:
    for key, value in values.items():
        if value:
            SubElement(element, "data", key=key).text = value


def graphml(contents: Contents) -> str:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, key in [*(("node", key) for key in _NODE_KEYS), ("edge", "relation")]:
        SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": "string"})
    graph = SubElement(root, "graph", id="wiki", edgedefault="directed")
    for path, page in contents.pages.items():
        fields = {key: page.field(key) for key in ("type", "confidence", "updated")}
        tags = ", ".join(page.items("tags"))
        node = SubElement(graph, "node", id=path)
        _describe(node, label=page.title, kind="page", summary=page.summary, tags=tags, **fields)
    for raw in map(contents.raw, contents.shown_raws):
        _describe(SubElement(graph, "node", id=raw.path), label=raw.title, kind="source", url=raw.url)
    for relation, edges in (("links", contents.all_links.outbound), ("cites", contents.sources.outbound)):
        for path, targets in edges.items():
            for target in targets:
                _describe(SubElement(graph, "edge", source=path, target=target), relation=relation)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{printable(tostring(root, encoding="unicode"))}\n'
