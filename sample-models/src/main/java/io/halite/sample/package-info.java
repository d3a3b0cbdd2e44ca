/**
 * What the sample databases share: writing their tables, installing them, and comparing answers.
 * Each sample has a package of its own, with its models beside it as JSON resources.
 */
package io.halite.sample;
