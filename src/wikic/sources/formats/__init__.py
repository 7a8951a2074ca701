"""One reader for each format. Each turns bytes or decoded text into a `Text`."""
