/**
 * What a statement gives back: rows, their columns and any warning, or a description in their
 * place.
 */
package io.halite.session.result;
