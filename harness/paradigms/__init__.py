"""Comparing two annotations of the same sentences: constituency and dependency, or two dependency schemes.

`harness align` pairs the trees, `harness profile` compares their depth and width, and `harness probe` asks
how well a language model encodes those features. The two annotations are called a corpus's *sides*.
"""
