"""The release number, kept in the lowest layer because signatures and run folders both carry it."""

VERSION = "0.2.0"
