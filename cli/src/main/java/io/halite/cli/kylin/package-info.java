/** Turns the metadata of a Kylin 5 project into tables and models, as docs/kylin.md describes. */
package io.halite.cli.kylin;
