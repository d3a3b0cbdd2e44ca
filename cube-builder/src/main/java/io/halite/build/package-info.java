/**
 * BUILD MODEL: one scan of the fact files, routed to segments and aggregated into the widest
 * layouts; every other layout from its smallest parent; one commit.
 */
package io.halite.build;
