/** The only package that touches Jinjava, so that plain SQL never loads it. Not public API. */
@NullMarked
package dev.driftgate.internal.jinja;

import org.jspecify.annotations.NullMarked;
