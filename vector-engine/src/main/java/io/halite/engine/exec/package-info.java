/** What every operator works with: a statement's threads, memory, counters and cancellation. */
package io.halite.engine.exec;
