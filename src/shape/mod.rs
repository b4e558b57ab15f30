//! Gathers documents into experiments, and infers their datasets.
