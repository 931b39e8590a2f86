/** Kerberos login and user impersonation on a secure cluster. */
@NullMarked
package dev.weir.etl.security;

import org.jspecify.annotations.NullMarked;
