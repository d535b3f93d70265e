"""Turn a host's shapes and contacts into the reports that a crowd takes."""
