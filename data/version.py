"""The package's version, kept in the lowest layer because score signatures and run folders record it."""

VERSION = "0.2.0"
