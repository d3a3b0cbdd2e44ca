/** How large indexes would be, from a sample of the source and before anything is built. */
package io.halite.planner.size;
