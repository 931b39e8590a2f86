package dev.weir.it;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks a test that is too slow for every build. It runs with {@code -Pcross-checks}. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = "weir.test.cross-checks", matches = "true", disabledReason = "it needs -Pcross-checks")
@interface OnRequest {}
