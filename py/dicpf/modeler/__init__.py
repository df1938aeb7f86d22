"""What the modeler does with public rows, labels and the offices' messages. It is given nothing else."""
