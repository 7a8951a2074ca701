"""A wiki in other forms: a web site, JSON, GraphML, llms.txt and the Open Knowledge Format."""
