import "./grammar.test";
import "./program.test";
