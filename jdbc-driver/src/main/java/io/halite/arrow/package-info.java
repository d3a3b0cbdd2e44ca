/** Results as Arrow record batches. */
package io.halite.arrow;
