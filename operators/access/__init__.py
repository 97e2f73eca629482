"""Operators that bring data in and write it out."""

from portwire.operators.access.create_table import CreateTable
from portwire.operators.access.generate_data import GenerateData
from portwire.operators.access.read_database import ReadDatabase
from portwire.operators.access.read_documents import ReadDocuments
from portwire.operators.access.read_galaxy_tools import ReadGalaxyTools
from portwire.operators.access.read_wikipedia import ReadWikipedia
from portwire.operators.access.retrieve import Retrieve
from portwire.operators.access.store import Store
from portwire.operators.access.write_database import WriteDatabase
from portwire.operators.access.write_table import WriteTable

OPERATORS = (
    Retrieve,
    ReadDocuments,
    ReadGalaxyTools,
    ReadWikipedia,
    CreateTable,
    ReadDatabase,
    WriteTable,
    WriteDatabase,
    Store,
    GenerateData,
)
