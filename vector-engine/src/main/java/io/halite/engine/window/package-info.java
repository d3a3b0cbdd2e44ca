/** Window functions: sorts the rows once, finds each row's frame, and evaluates the calls. */
package io.halite.engine.window;
