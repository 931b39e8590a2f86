package dev.weir.models.pmml;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXSource;
import javax.xml.transform.stream.StreamResult;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.AttributesImpl;
import org.xml.sax.helpers.XMLFilterImpl;

/**
 * Prepares a model's XML for PMML4S. It refuses a document type declaration, which PMML4S would follow to other files and hosts. It also
 * adjusts the thresholds that floats are compared with. PMML4S reads them as doubles, so a float input of 0.7 would be less than a
 * threshold of 0.7, and it never rounds a derived field to a float.
 */
final class ModelText extends XMLFilterImpl {
    private final Set<String> floats = new HashSet<>();
    private final Set<String> derivedFloats = new HashSet<>();

    private ModelText() {}

    static byte[] read(Path file) throws ParserConfigurationException, SAXException, TransformerException {
        SAXParserFactory parsers = SAXParserFactory.newDefaultNSInstance();
        parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        ModelText filter = new ModelText();
        filter.setParent(parsers.newSAXParser().getXMLReader());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        TransformerFactory.newDefaultInstance()
                .newTransformer()
                .transform(new SAXSource(filter, new InputSource(file.toUri().toString())), new StreamResult(text));
        return text.toByteArray();
    }

    @Override
    public void startElement(String uri, String name, String qualified, Attributes given) throws SAXException {
        AttributesImpl attributes = new AttributesImpl(given);
        int value = given.getIndex("value");
        if (name.equals("DataField") && "float".equals(given.getValue("dataType"))) {
            floats.add(given.getValue("name"));
        } else if (name.equals("SimplePredicate") && value >= 0 && floats.contains(given.getValue("field"))) {
            attributes.setValue(value, Double.toString(Float.parseFloat(given.getValue(value))));
        } else if (name.equals("DerivedField") && "float".equals(given.getValue("dataType"))) {
            derivedFloats.add(given.getValue("name"));
        } else if (name.equals("DerivedField")) {
            // The models of an ensemble may each derive a field of the same name.
            derivedFloats.remove(given.getValue("name"));
        } else if (name.equals("SimplePredicate") && value >= 0 && derivedFloats.contains(given.getValue("field"))) {
            float threshold = Float.parseFloat(given.getValue(value));
            switch (String.valueOf(given.getValue("operator"))) {
                case "lessOrEqual", "greaterThan" ->
                    attributes.setValue(value, Double.toString(greatestRoundingTo(threshold)));
                case "lessThan", "greaterOrEqual" ->
                    attributes.setValue(value, Double.toString(-greatestRoundingTo(-threshold)));
                default -> {}
            }
        }
        super.startElement(uri, name, qualified, attributes);
    }

    /**
     * Returns the greatest double that rounds to the given float. A double is at most the result exactly if, rounded to a float, it is at
     * most the given value.
     */
    private static double greatestRoundingTo(float value) {
        double halfway = ((double) value + Math.nextUp(value)) / 2;
        return (float) halfway == value ? halfway : Math.nextDown(halfway);
    }
}
