"""Models: a method with its folder, behind one way to predict."""
