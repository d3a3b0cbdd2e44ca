/** Turns join graphs into operator plans: filters go down, unused columns go, joins are ordered. */
package io.halite.planner.lower;
