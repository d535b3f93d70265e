"""What the library and the harness both use: argument checks, errors, and safe writing of files."""
