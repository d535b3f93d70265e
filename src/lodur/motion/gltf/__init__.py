"""The glTF 2.0 format, in and out. pygltflib supplies its object model and its binary container."""
