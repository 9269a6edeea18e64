"""Saved games, in this project's format and in hanab.live's. docs/records.md has both."""

from airparade.records.files import read_record, read_records, write_records
from airparade.records.record import Record

__all__ = ["Record", "read_record", "read_records", "write_records"]
