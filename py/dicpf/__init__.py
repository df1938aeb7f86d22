"""DicPF: fair learning from building blocks, without collecting the private column."""
