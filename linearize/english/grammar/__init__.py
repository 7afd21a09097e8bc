"""What English grammar decides about words and their forms. The inflector and the realiser both build on it."""
