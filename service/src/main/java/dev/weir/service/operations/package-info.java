/** All that a user can ask of the service. Each operation checks the caller's privileges, and each change is entered in the audit trail. */
@NullMarked
package dev.weir.service.operations;

import org.jspecify.annotations.NullMarked;
