package dev.weir.etl.text;

import dev.weir.api.value.Text;
import dev.weir.values.convert.Moments;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;

/** Decides what value a scalar stands for where nothing says which type it should have. */
public final class ScalarValues {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]{0,17})(\\.[0-9]{1,18})?");

    private ScalarValues() {}

    public static Object typed(Tree.Scalar scalar) {
        Text text = Text.of(scalar.text());
        if (!scalar.plain()) {
            return text;
        } else if (scalar.text().equals("true") || scalar.text().equals("false")) {
            return Boolean.valueOf(scalar.text());
        } else if (NUMBER.matcher(scalar.text()).matches()) {
            return scalar.text().contains(".") ? new BigDecimal(scalar.text()) : (Object) Long.valueOf(scalar.text());
        }
        return Objects.requireNonNullElse(Moments.moment(text.bytes(), 0, text.length()), text);
    }
}
