"""Systems that come in through the public interface: a function, or a torch model."""
