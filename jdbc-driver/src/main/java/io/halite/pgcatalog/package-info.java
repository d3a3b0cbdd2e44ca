/**
 * {@code pg_catalog} and {@code information_schema}, with their functions: what one connection may
 * see of a database, in the terms that PostgreSQL's clients ask about.
 */
package io.halite.pgcatalog;
