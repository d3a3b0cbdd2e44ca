/** Hash joins, and the tests of their keys that spare a scan the rows which cannot match. */
package io.halite.engine.join;
