using System;
using System.Collections.Generic;
using System.Linq;
using VRC.SDKBase;
using VRC.Udon.Common;
using VRC.Udon.Common.Interfaces;

namespace Udonc
{
    /// <summary>
    /// The values of one component's fields. Its table holds only the fields that someone has set, and the
    /// rest are read from the program, so a default never turns into zero and follows the source.
    /// A value is named by its variable and by `at`, its index in each array around it.
    /// </summary>
    sealed class Values
    {
        public static readonly int[] Top = new int[0];

        readonly IUdonVariableTable table;
        readonly IUdonProgram program;

        public Values(IUdonVariableTable table, IUdonProgram program)
        {
            this.table = table;
            this.program = program;
        }

        /// <summary>Whether anything has been written through this object.</summary>
        public bool HasChanged { get; private set; }

        public static int[] Inside(int[] at, int index) => at.Concat(new[] { index }).ToArray();

        /// <summary>Unity's objects equal null once they are destroyed.</summary>
        public static bool IsEmpty(object value) => value == null || value.Equals(null);

        public bool IsSet(Variable variable) => table.TryGetVariableType(variable.Symbol, out _);

        public object Get(Variable variable, int[] at)
        {
            if (!table.TryGetVariableValue(variable.Symbol, out object value))
            {
                value = program.Heap.GetHeapVariable(program.SymbolTable.GetAddressFromSymbol(variable.Symbol));
            }
            return at.Aggregate(value, (array, index) => ((Array)array).GetValue(index));
        }

        public void Set(Variable variable, int[] at, object value)
        {
            if (at.Length > 0)
            {
                // The array may be the program's own, or one that Undo remembers.
                var outer = at.Take(at.Length - 1).ToArray();
                var array = (Array)((Array)Get(variable, outer)).Clone();
                array.SetValue(value, at.Last());
                Set(variable, outer, array);
                return;
            }
            table.RemoveVariable(variable.Symbol);
            var type = typeof(UdonVariable<>).MakeGenericType(variable.Type);
            table.TryAddVariable((IUdonVariable)Activator.CreateInstance(type, variable.Symbol, value));
            HasChanged = true;
        }

        public void Remove(string symbol)
        {
            if (!table.TryGetVariableType(symbol, out _)) return;
            table.RemoveVariable(symbol);
            HasChanged = true;
        }

        /// <summary>Makes a change to a field, all of which then stops following the source.</summary>
        public void Edit(Field field, Action change)
        {
            foreach (var variable in field.Shape.Variables()) Set(variable, Top, Get(variable, Top));
            change();
            Mend(field);
        }

        public void Reset(Field field)
        {
            foreach (var variable in field.Shape.Variables()) Remove(variable.Symbol);
        }

        public int Length(Shape array, int[] at) => ((Array)Get(array.Variables().First(), at)).Length;

        public void Resize(Shape array, int[] at, int length) => Resize(array.Variables().ToArray(), at, length);

        /// <summary>Makes true what the program takes for granted of the type.</summary>
        public void Mend(Field field)
        {
            var leaders = new HashSet<Variable>(field.Shape.Variables().Where(IsSet));
            if (leaders.Count > 0) Mend(field.Shape, Top, leaders);
        }

        /// <summary>Visits every value in the shape, with a name for it such as `doors[2].hinge`.</summary>
        public void ForEach(Shape shape, int[] at, string name, Action<Shape, object, string> visit)
        {
            if (shape.Kind == ShapeKind.Value) visit(shape, Get(shape.Variable, at), name);
            foreach (var member in shape.Members ?? new Field[0]) ForEach(member.Shape, at, $"{name}.{member.Name}", visit);
            var length = shape.Kind == ShapeKind.Array ? Length(shape, at) : 0;
            for (var index = 0; index < length; index++) ForEach(shape.Element, Inside(at, index), $"{name}[{index}]", visit);
        }

        /// <summary>What a new element starts as, at this depth in the variable's arrays.</summary>
        public static object Blank(Variable variable, int depth)
        {
            var type = variable.ValueType;
            if (depth < variable.Arrays.Length) return Array.CreateInstance(variable.Arrays[depth].GetElementType(), 0);
            if (type == typeof(string)) return "";
            if (type == typeof(VRCUrl)) return new VRCUrl("");
            return type.IsValueType ? Activator.CreateInstance(type) : null;
        }

        /// <summary>Lengths are taken from `leaders`, the variables that were set before the mending set others.</summary>
        void Mend(Shape shape, int[] at, HashSet<Variable> leaders)
        {
            if (shape.Kind == ShapeKind.Struct)
            {
                foreach (var member in shape.Members) Mend(member.Shape, at, leaders);
            }
            else if (shape.Kind == ShapeKind.Array)
            {
                var variables = shape.Variables().ToArray();
                var length = shape.Length ?? ((Array)Get(variables.FirstOrDefault(leaders.Contains) ?? variables[0], at)).Length;
                Resize(variables, at, length);
                for (var index = 0; index < length; index++) Mend(shape.Element, Inside(at, index), leaders);
            }
            else
            {
                MendValue(shape, at);
            }
        }

        void MendValue(Shape shape, int[] at)
        {
            var value = Get(shape.Variable, at);
            var isUnknownVariant = shape.Variants.Length > 0 && !shape.Variants.Any(it => it.Value.Equals(value));
            if (isUnknownVariant) Set(shape.Variable, at, shape.Variants[0].Value);

            // Only a `usize` has a minimum and no maximum.
            if (shape.Minimum != null && shape.Maximum == null && (int)value < 0) Set(shape.Variable, at, 0);

            var isPresent = !IsEmpty(value);
            if (shape.Presence != null && (bool)Get(shape.Presence, at) != isPresent) Set(shape.Presence, at, isPresent);
        }

        void Resize(Variable[] variables, int[] at, int length)
        {
            foreach (var variable in variables)
            {
                var old = (Array)Get(variable, at);
                if (old.Length == length) continue;
                var array = Array.CreateInstance(variable.Arrays[at.Length].GetElementType(), length);
                for (var index = 0; index < length; index++)
                {
                    array.SetValue(index < old.Length ? old.GetValue(index) : Blank(variable, at.Length + 1), index);
                }
                Set(variable, at, array);
            }
        }
    }
}
