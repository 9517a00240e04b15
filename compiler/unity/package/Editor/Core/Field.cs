using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;

namespace Udonc
{
    /// <summary>A `pub let`, or a member of a struct in one.</summary>
    sealed class Field
    {
        public string Name { get; set; }
        public string Label { get; set; }
        public string Tooltip { get; set; }
        public string Header { get; set; }
        public Shape Shape { get; set; }
    }

    enum ShapeKind
    {
        Value,
        Struct,
        Array,
    }

    /// <summary>An array of structs is one array for each value in the struct, all of one length.</summary>
    sealed class Shape
    {
        public ShapeKind Kind { get; set; }

        // Of a struct.
        public Field[] Members { get; set; }

        // Of an array.
        public Shape Element { get; set; }
        public int? Length { get; set; }

        // Of a value.
        public Variable Variable { get; set; }
        public Variable Presence { get; set; }
        public bool IsRequired { get; set; }
        public double? Minimum { get; set; }
        public double? Maximum { get; set; }
        public Variant[] Variants { get; set; }
        public BehaviourType Behaviour { get; set; }

        public IEnumerable<Variable> Variables()
        {
            if (Kind == ShapeKind.Struct) return Members.SelectMany(it => it.Shape.Variables());
            if (Kind == ShapeKind.Array) return Element.Variables();
            return Presence == null ? new[] { Variable } : new[] { Variable, Presence };
        }
    }

    /// <summary>One of the program's public symbols.</summary>
    sealed class Variable
    {
        public string Symbol { get; set; }
        public string[] FormerSymbols { get; set; }

        [JsonConverter(typeof(TypeNames))]
        public Type Type { get; set; }

        /// <summary>The arrays that the values are in, outermost first.</summary>
        [JsonProperty(ItemConverterType = typeof(TypeNames))]
        public Type[] Arrays { get; set; }

        [JsonConverter(typeof(TypeNames))]
        public Type ValueType { get; set; }
    }

    sealed class Variant
    {
        public string Name { get; set; }
        public int Value { get; set; }
    }

    enum BehaviourKind
    {
        File,
        Trait,
        Extern,
    }

    sealed class BehaviourType
    {
        public BehaviourKind Kind { get; set; }
        public string Name { get; set; }
    }
}
