using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using VRC.Udon.Common.Interfaces;

namespace Udonc
{
    /// <summary>
    /// Fits a component's table to a program that has changed. VRChat copies each entry into the symbol of that
    /// name, whatever its type and even if it is private, so one that is out of date would corrupt the program.
    /// </summary>
    static class Migration
    {
        /// <summary>
        /// Gives whether the table changed. An entry that the program has no symbol for does no harm, and is kept
        /// unless `dropUnknown`, so that a `#[renamed_from]` that is written a moment later still finds it.
        /// </summary>
        public static bool Apply(IUdonVariableTable table, IUdonProgram program, Field[] fields, bool dropUnknown, Action<string> onLoss)
        {
            var values = new Values(table, program);
            var variables = fields.SelectMany(it => it.Shape.Variables()).ToArray();
            var shown = new HashSet<string>(variables.Select(it => it.Symbol));
            var formers = variables.ToDictionary(it => it, it => it.FormerSymbols.Where(name => !shown.Contains(name)));
            foreach (var variable in variables)
            {
                var symbol = new[] { variable.Symbol }.Concat(formers[variable]).FirstOrDefault(it => table.TryGetVariableType(it, out _));
                if (symbol != null && !TryCarryOver(table, values, symbol, variable)) onLoss(variable.Symbol);
            }
            var moved = new HashSet<string>(formers.SelectMany(it => it.Value));
            foreach (var symbol in table.VariableSymbols.Where(it => !shown.Contains(it)).ToArray())
            {
                if (dropUnknown || moved.Contains(symbol) || program.SymbolTable.HasAddressForSymbol(symbol)) values.Remove(symbol);
            }
            foreach (var field in fields) values.Mend(field);
            return values.HasChanged;
        }

        /// <summary>Gives the variable the entry `symbol`, in its own type. An entry that does not fit is removed.</summary>
        static bool TryCarryOver(IUdonVariableTable table, Values values, string symbol, Variable variable)
        {
            table.TryGetVariableType(symbol, out Type type);
            table.TryGetVariableValue(symbol, out object found);
            var value = found;
            if (!TryConvert(variable, 0, ref value))
            {
                values.Remove(symbol);
                return false;
            }
            var isInPlace = symbol == variable.Symbol && type == variable.Type && ReferenceEquals(value, found);
            if (!isInPlace) values.Set(variable, Values.Top, value);
            return true;
        }

        /// <summary>Leaves the same object in `value` if that is already right.</summary>
        static bool TryConvert(Variable variable, int depth, ref object value)
        {
            if (depth < variable.Arrays.Length && value is Array) return TryConvertArray(variable, depth, ref value);
            if (depth == variable.Arrays.Length && variable.ValueType.IsInstanceOfType(value)) return true;
            if (!Values.IsEmpty(value)) return depth == variable.Arrays.Length && TryConvertNumber(variable.ValueType, ref value);
            value = Values.Blank(variable, depth);
            return true;
        }

        static bool TryConvertArray(Variable variable, int depth, ref object value)
        {
            var old = (Array)value;
            var array = Array.CreateInstance(variable.Arrays[depth].GetElementType(), old.Length);
            var isSame = old.GetType() == array.GetType();
            for (var index = 0; index < old.Length; index++)
            {
                object found = old.GetValue(index), item = found;
                if (!TryConvert(variable, depth + 1, ref item)) return false;
                isSame &= ReferenceEquals(item, found);
                array.SetValue(item, index);
            }
            if (!isSame) value = array;
            return true;
        }

        /// <summary>A float may be rounded. An integer must be exact.</summary>
        static bool TryConvertNumber(Type type, ref object value)
        {
            if (!IsNumber(type) || !IsNumber(value.GetType())) return false;
            try
            {
                var converted = Convert.ChangeType(value, type, CultureInfo.InvariantCulture);
                var isExact = type == typeof(float) || type == typeof(double)
                    || Convert.ChangeType(converted, value.GetType(), CultureInfo.InvariantCulture).Equals(value);
                value = converted;
                return isExact;
            }
            catch (OverflowException)
            {
                return false;
            }
        }

        static bool IsNumber(Type type) =>
            !type.IsEnum && Type.GetTypeCode(type) >= TypeCode.SByte && Type.GetTypeCode(type) <= TypeCode.Double;
    }
}
