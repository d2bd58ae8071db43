"""The statistics of a study, as typed rows. Their tables are laid out in `report/tables/`."""
