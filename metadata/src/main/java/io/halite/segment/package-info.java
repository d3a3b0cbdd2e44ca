/** What has been built: a model's segments, their runs and files, and what each was built from. */
package io.halite.segment;
