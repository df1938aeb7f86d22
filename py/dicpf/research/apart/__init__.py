"""Offices and a modeler on machines of their own. Of these modules, only `sending` reads a private column."""
