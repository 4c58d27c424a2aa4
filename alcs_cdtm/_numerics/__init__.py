"""Numerical kernels that the methods share: distances, densities, trees and ties."""
