"""`leaves=words`: the generator as Konstas & Lapata (NAACL 2012) published it."""
